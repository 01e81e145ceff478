"""The course. Lessons are data: docs/writing-lessons.md describes their format."""
