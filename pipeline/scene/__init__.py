"""The neutral scene: what every game's readers make and every writer takes. It has glTF's axes, in metres.

Planning uses catalogue, materials, nodes, options, summary and textures, so those import no numpy.
"""
