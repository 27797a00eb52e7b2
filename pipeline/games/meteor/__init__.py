"""This package reads Meteor Butterfly Sword (流星蝴蝶剑.net, 2002). docs/formats/meteor.md describes its files."""
