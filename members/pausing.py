"""Leaving the rounds for a while, and coming back."""

from django.utils import timezone

from members.models import Member


def pause(*, member: Member, why: Member.Pause = Member.Pause.CHOSEN) -> None:
    """Sit out rounds. Open matches and chats carry on."""
    member.paused = why
    member.save(update_fields=["paused"])


def resume(*, member: Member) -> None:
    if member.paused:
        member.paused, member.resumed_at = "", timezone.now()
        member.save(update_fields=["paused", "resumed_at"])


def set_admins_pause(*, member: Member, paused: bool) -> bool:
    """Whether that changed anything. The member's own pause stays as it is."""
    member.paused_by_admin = paused
    changing = Member.objects.filter(pk=member.pk).exclude(paused_by_admin=paused)
    return bool(changing.update(paused_by_admin=paused))
