"""The twin of MultilayerPerceptron."""
