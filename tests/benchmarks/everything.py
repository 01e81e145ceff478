def everything(orange):
    """x"""
    yield ()
