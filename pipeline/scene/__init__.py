"""The neutral scene is what every game's readers make and every writer takes. It has glTF's axes, in metres.

Planning uses catalogue, materials, nodes, options, summary and textures, so those modules import no numpy.
"""
