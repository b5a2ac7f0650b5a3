"""Short lessons on how a question becomes a query."""

from demo.lessons.course import lesson_menu, progress, take

lesson = lesson_menu()
take(lesson)
progress(lesson)
