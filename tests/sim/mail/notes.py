"""Messages that do nothing but record when they were acted on."""

from sim.mail.envelopes import Message, on_mail

heard = []


class Note(Message, frozen=True, tag="test-note"):
    number: int


class SealedNote(Note, frozen=True, tag="test-sealed-note"):
    sealed = True


@on_mail(Note)
@on_mail(SealedNote)
def _hear(universe, envelope, note):
    heard.append((universe.now, note.number))
