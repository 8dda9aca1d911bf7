from django.db import models

from members.models.member import Member


class Move(models.Model):
    """A new address that waits for its code."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="move")
    email = models.EmailField()
    code = models.CharField(max_length=20)
    tries = models.PositiveSmallIntegerField(default=0)
    deadline = models.DateTimeField()

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"Move {self.pk}"


class MailboxLink(models.Model):
    """Two mailboxes that one member has had. Each of theirs has a row to each other one.

    It names no account, or moving and then erasing would be a way out of a block or a ban.
    """

    mailbox = models.CharField(max_length=64)
    other = models.CharField(max_length=64)

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(fields=["mailbox", "other"], name="one_mailbox_link")]

    def __str__(self) -> str:
        return f"Mailbox link {self.pk}"
