"""The student's file, and what it printed."""

from collections.abc import Iterator

from mlstudio.core.base.blocks import Block, Code, Heading, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.learning.display import Display
from mlstudio.core.models.student.algorithm import StudentFit


class StudentDisplay(Display[StudentFit]):
    def summary(self) -> Iterator[Block]:
        yield Text(
            _("{file} is fitted again whenever you save it.", file=self.fit.path.name), "muted"
        )
        if self.fit.printed_lines:
            yield Heading(_("What your model printed"))
            yield Text("\n".join(self.fit.printed_lines))

    def maths(self) -> Iterator[Block]:
        yield from (Heading(self.fit.path.name), Code(self.fit.source))
