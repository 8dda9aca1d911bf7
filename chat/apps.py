from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out


class ChatConfig(AppConfig):
    name = "chat"

    def ready(self) -> None:
        from allauth.account.signals import password_changed, password_reset, password_set

        from chat.nudges import on_logout, on_password_change

        user_logged_out.connect(on_logout)
        for signal in (password_changed, password_reset, password_set):
            signal.connect(on_password_change)
