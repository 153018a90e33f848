"""Whatever writes candidates for an article: text in, texts out."""
