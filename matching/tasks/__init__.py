from matching.tasks import rounds, tastes

__all__ = ["rounds", "tastes"]
