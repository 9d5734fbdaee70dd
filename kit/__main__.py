"""Add the slides and the PDFs to the built site: python -m kit"""

import shutil
import sys
import tempfile
from pathlib import Path

from .handouts import handouts
from .lectures import read_lecture
from .links import link_from_teaching_page
from .pages import Book, KitError, read_book
from .printing import chromium, print_handout
from .slides import write_slides

ROOT = Path(__file__).parents[1]
FOLDER = "kit"


def make_kit(book: Book, lectures: list[Path]) -> None:
    """The site changes only once every file is made, so a failure leaves no half of a kit."""
    labels: dict[str, str] = {}
    with tempfile.TemporaryDirectory() as temporary:
        made = Path(temporary, FOLDER)
        made.mkdir()
        for source in lectures:
            lecture = read_lecture(source, book)
            name = f"{source.stem}.pptx"
            write_slides(lecture, made / name)
            labels[name] = lecture.title
        with chromium() as browser:
            for handout in handouts(book):
                print_handout(browser, handout, made / handout.file_name)
                labels[handout.file_name] = handout.label
        shutil.rmtree(book.site / FOLDER, ignore_errors=True)
        shutil.move(made, book.site)
    link_from_teaching_page(book, {f"{FOLDER}/{name}": label for name, label in labels.items()})
    print(f"Wrote {', '.join(labels)} to {book.site / FOLDER}")


if __name__ == "__main__":
    try:
        make_kit(read_book(ROOT), sorted(ROOT.glob("kit/lectures/*.md")))
    except KitError as error:
        sys.exit(str(error))
