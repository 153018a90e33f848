"""How the starter model is made: by distillation, from teachers that use XLM-RoBERTa."""
