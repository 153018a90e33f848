"""Length-limited summaries of Japanese news. The public interface is `python -m summarizer`."""
