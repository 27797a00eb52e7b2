"""These constants number the sections in each kind of object, and the flags in those sections."""


class Group:
    MEMBERS = 0xFFFFF


class Entity:
    HIDDEN, HIDDEN_BY_PARENT, MESH, TRANSFORM = 0x4, 0x18, 0x4000, 0x100000
    ATTRIBUTES, SCRIPTS, SPRITE = 0x11, 0x800, 0x400000
    HAS_PLACE, HAS_PARENT = 0x10000, 0x20000
    """These are flags in the TRANSFORM section."""


class Mesh:
    FLAGS, FACES, VERTICES, MATERIALS = 0x2000, 0x10000, 0x20000, 0x100000
    MORE_PASSES, PASS_IS_ON = 0x4000, 1
    UNLIT = 0x80
    """This is a flag in the FLAGS section."""
    ONE_COLOUR, ONE_SPECULAR, NO_NORMALS, ONE_UV, NO_POSITIONS = 1, 2, 4, 8, 16
    """These are flags in the VERTICES section."""


class Material:
    VALUES, EFFECT = 0x1000, 0x10000


class Texture:
    FILE_NAMES, PLANES, IMAGE_FILE, OPTIONS, LATER_OPTIONS = 0x10000, 0x20000, 0x100000, 0x2FF000, 0xFFF000
    KEYED, HAS_FORMAT = 1, 2
    """These are flags in the OPTIONS section."""
    COMPRESSION_BITS = 0xF
    """These bits give the compression in the PLANES section."""
    ALPHA_FOLLOWS = 2
    """In an IMAGE_FILE section of this kind, the alpha follows the image."""


class Table:
    COLUMNS, ROWS = 0x1000, 0x2000
    INTEGER, FLOAT, STRING, PARAMETER = 1, 2, 3, 5
    """These are the types of a column."""


class Script:
    BLOCK, LINK, VALUE, OWNER = 0x20, 0x20, 0x40, 0x200
    SOURCES = 0x1000, 0x800
    """An input has one of these sections."""
    HAS_GUID, HAS_PRIORITY, HAS_CLASS, HAS_TARGET = 0x8000, 0x4, 0x10, 0x40000
    """These are flags in the BLOCK section."""
    LISTS = (
        *(("children", 0x100), ("links", 0x80000), ("operations", 0x4000), ("inputs", 0x200)),
        *(("outputs", 0x400), ("settings", 0x20000), ("entries", 0x800), ("exits", 0x1000)),
    )
    """A block stores these lists in this order, but only the lists whose bit is set in its mask."""
    BYTES, REFERENCE = 1, 2
    """These are the modes of the VALUE section."""


class Blocks:
    """These GUIDs identify the kinds of block that we read."""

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
