"""What all backends share: filters, and the choice among candidates."""
