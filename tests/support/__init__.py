import pytest

pytest.register_assert_rewrite("support.gltf", "support.project", "support.browser")
