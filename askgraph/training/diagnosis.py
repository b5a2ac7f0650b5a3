"""Says at which step a missed question went wrong."""

from askgraph.evaluation.questions import Example
from askgraph.pipeline import Pipeline
from askgraph.training.lessons import written_lesson
from askgraph.training.supervision import RIGHT, marked_candidates


def cause_of_miss(pipeline: Pipeline, example: Example) -> str:
    """ "ranking" if some candidate was right; else "linking" if a gold entity was not linked."""
    view = pipeline.graph.view()
    lesson = written_lesson(example, view)
    question = pipeline.linker.link(example.question, view)
    found = marked_candidates(lesson, question, view, pipeline.rank.classifier)
    if lesson.is_unanswerable or (found is not None and found[0].f1.max() >= RIGHT):
        return "ranking"
    needed = (
        {term for term, paths in lesson.outline.paths.items() if paths} if lesson.outline else set()
    )
    is_linked = question.links and needed <= {link.term for link in question.links}
    return "search" if is_linked else "linking"
