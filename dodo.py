"""Gives `doit` the pipeline's tasks. Its commands are in doit.cfg. Tasks of your own can go below."""

from pipeline.commands.listing import DOIT_CONFIG, pipeline_tasks

__all__ = ["DOIT_CONFIG", "pipeline_tasks"]
