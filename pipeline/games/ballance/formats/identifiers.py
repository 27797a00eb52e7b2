"""The numbers of the sections in each kind of object, and of the flags in them."""


class Group:
    MEMBERS = 0xFFFFF


class Entity:
    HIDDEN, HIDDEN_BY_PARENT, MESH, TRANSFORM = 0x4, 0x18, 0x4000, 0x100000
    HAS_PLACE, HAS_PARENT = 0x10000, 0x20000
    """Flags of TRANSFORM."""


class Mesh:
    FLAGS, FACES, VERTICES, MATERIALS = 0x2000, 0x10000, 0x20000, 0x100000
    UNLIT = 0x80
    """A flag of FLAGS."""
    ONE_COLOUR, ONE_SPECULAR, NO_NORMALS, ONE_UV, NO_POSITIONS = 1, 2, 4, 8, 16
    """Flags of VERTICES."""


class Material:
    VALUES = 0x1000


class Texture:
    FILE_NAMES, PLANES, IMAGE_FILE, OPTIONS, LATER_OPTIONS = 0x10000, 0x20000, 0x100000, 0x2FF000, 0xFFF000
    KEYED, HAS_FORMAT = 1, 2
    """Flags of OPTIONS."""
    COMPRESSION_BITS = 0xF
    """Of PLANES."""
    ALPHA_FOLLOWS = 2
    """A kind of IMAGE_FILE."""


class Table:
    COLUMNS, ROWS = 0x1000, 0x2000
    INTEGER, FLOAT, STRING, PARAMETER = 1, 2, 3, 5
    """The types of a column."""
