"""A model on a server that speaks OpenAI's chat API, with a local model to fall back on."""
