#!/usr/bin/env python
from mkq.cli import main

if __name__ == "__main__":
    main()
