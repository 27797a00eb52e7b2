"""The task graph. Each module plans one kind of step, and holds the function that a worker calls for it.

Plans run on every build, a no-op too, so numpy and Pillow are imported only inside those functions.
"""
