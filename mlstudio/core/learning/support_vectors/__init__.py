"""What support vector classification and regression share: kernels, SMO and its player."""
