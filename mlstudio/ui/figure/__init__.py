"""The one widget that shows any picture, on pyqtgraph's ViewBox and axes."""
