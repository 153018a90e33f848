"""From a trained model to one draft that fits."""
