"""This pass gives the scene as one mode begins, for the writers that cannot switch anything on later."""

from functools import cache

from msgspec.structs import replace

from pipeline.scene.tree import Copy, Instance, Modes, Scene


def in_mode(scene: Scene, mode: str | None) -> Scene:
    """Returns the scene without the instances and triggers of other modes. A level without modes stays as it is."""

    def is_there(modes: Modes) -> bool:
        return modes is None or mode in modes

    instances = [
        replace(instance, triggers=tuple(trigger for trigger in instance.triggers if is_there(trigger.modes)))
        for instance in scene.root.instances
        if is_there(instance.modes)
    ]
    return replace(scene, root=scene.root.keeping(instances), mode=mode)


def at_start(scene: Scene) -> Scene:
    """Returns the scene in the mode that is on at first, without what is inactive, waiting or not shown."""

    @cache
    def copy_at_start(copy: Copy) -> Copy:
        return replace(copy, instances=list(map(started, copy.instances)))

    def started(instance: Instance) -> Instance:
        if not instance.is_active:
            return replace(instance, model=None, triggers=())
        if instance.is_waiting:
            instance = replace(instance, effect=None)
        if instance.mesh and not instance.mesh.shown:
            instance = replace(instance, mesh=None)
        return replace(instance, model=copy_at_start(instance.model)) if instance.model else instance

    scene = in_mode(scene, scene.mode)
    return scene.with_instances(list(map(started, scene.root.instances)))
