"""The subcommands of `python -m summarizer`. Each imports torch only when it runs."""
