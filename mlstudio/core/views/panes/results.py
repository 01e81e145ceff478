from mlstudio.core.views.panes.fitted import *  # noqa: F403
