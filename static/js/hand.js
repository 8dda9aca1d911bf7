// The link to a card stands where that card's answers will be, so the second of a double tap would answer it.

import { settle } from "./forms.js";

settle();
