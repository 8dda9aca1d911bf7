const zone = document.querySelector("#id_time_zone");
zone.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
document.querySelector("#time-zones").append(...Intl.supportedValuesOf("timeZone").map((name) => new Option(name)));

// An age sought that is left empty follows the birth date. Show what it will be.
const born = document.querySelector("#id_birth_date");
const agesAround = JSON.parse(document.querySelector("#ages-around").textContent);

function suggestAges() {
  const [year, month, day] = born.value.split("-").map(Number);
  const today = new Date();
  const age = today.getFullYear() - year - (today < new Date(today.getFullYear(), month - 1, day));
  const [youngest, oldest] = agesAround[age] ?? ["", ""];
  document.querySelector("#id_age_min").placeholder = youngest;
  document.querySelector("#id_age_max").placeholder = oldest;
}

born.addEventListener("input", suggestAges);
addEventListener("pageshow", suggestAges);
