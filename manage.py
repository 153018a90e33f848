#!/usr/bin/env python3
"""Django's command line. An installed package offers the same as `tanzaku`."""

from editorapp.cli import main

if __name__ == "__main__":
    main()
