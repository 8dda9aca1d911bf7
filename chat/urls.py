from django.urls import path

from chat import views

urlpatterns = [
    path("chats/", views.inbox, name="inbox"),
    path("chats/<uuid:public_id>/", views.chat, name="chat"),
    path("you/chat/", views.chat_settings, name="chat-settings"),
]
