"""This package is the task graph. Each module plans one kind of step, and holds the function that a worker calls.

Plans run even in a build that has nothing to do, so numpy and Pillow are imported only inside the workers' functions.
"""
