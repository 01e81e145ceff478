"""The course: its catalogue, and a lesson beside the live studio."""
