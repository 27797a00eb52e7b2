"""A .unitypackage holds Unity's own text assets in the form of Unity 2019.4, with shaders and without C#.

Later versions upgrade that form as they load it. Unity's parser reads only a part of YAML, so the templates here
have the shape of the files that Unity writes, with every field in its order.
"""
