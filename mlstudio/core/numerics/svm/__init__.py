"""The optimum of support vector classification and regression, found far faster than by SMO."""
