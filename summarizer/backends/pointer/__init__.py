"""Our own networks, which write MeCab words and copy most of them from the article."""
