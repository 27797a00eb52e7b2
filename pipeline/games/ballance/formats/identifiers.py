"""The numbers of the sections in each kind of object, and of the flags in them."""


class Group:
    MEMBERS = 0xFFFFF


class Entity:
    HIDDEN, HIDDEN_BY_PARENT, MESH, TRANSFORM = 0x4, 0x18, 0x4000, 0x100000
    ATTRIBUTES, SCRIPTS, SPRITE = 0x11, 0x800, 0x400000
    HAS_PLACE, HAS_PARENT = 0x10000, 0x20000
    """Flags of TRANSFORM."""


class Mesh:
    FLAGS, FACES, VERTICES, MATERIALS = 0x2000, 0x10000, 0x20000, 0x100000
    MORE_PASSES, PASS_IS_ON = 0x4000, 1
    UNLIT = 0x80
    """A flag of FLAGS."""
    ONE_COLOUR, ONE_SPECULAR, NO_NORMALS, ONE_UV, NO_POSITIONS = 1, 2, 4, 8, 16
    """Flags of VERTICES."""


class Material:
    VALUES, EFFECT = 0x1000, 0x10000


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


class Script:
    BLOCK, LINK, VALUE, OWNER = 0x20, 0x20, 0x40, 0x200
    SOURCES = 0x1000, 0x800
    """An input has one of these sections."""
    HAS_GUID, HAS_PRIORITY, HAS_CLASS, HAS_TARGET = 0x8000, 0x4, 0x10, 0x40000
    """Flags of BLOCK."""
    LISTS = (
        *(("children", 0x100), ("links", 0x80000), ("operations", 0x4000), ("inputs", 0x200)),
        *(("outputs", 0x400), ("settings", 0x20000), ("entries", 0x800), ("exits", 0x1000)),
    )
    """A block has those of these lists whose bit is in its mask, in this order."""
    BYTES, REFERENCE = 1, 2
    """The modes of VALUE."""


class Blocks:
    """The GUIDs of the blocks that we read."""

    BODY, HINGE, BALL_JOINT = "7522370e 37ec15ec", "41cd3653 0de60c1d", "5e624f0a 35160450"
    SLIDER, SPRING, FORCE = "2973360e 23d31aa7", "24a06a3a 07100fce", "56e20c57 0b926068"
    POINT_PARTICLES, WORLD = "506b40f7 30852e46", "72af347c 03da71e1"


class Attributes:
    MANAGER, NAMES = "3d242466 00000000", 0x52
    HIT, ROLL, BALL = "Coll Detection ID", "Continuous Contact ID", "TrafoType"


class Light:
    OF_THE_LEVEL = "Light_Ingame"


class Sound:
    FILE_NAME = 0x1000
