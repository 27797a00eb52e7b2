"""Writers. They see only the neutral scene."""
