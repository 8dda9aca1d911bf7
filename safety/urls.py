from django.urls import path

from safety import views

urlpatterns = [
    path("privacy/", views.privacy, name="privacy"),
    path("you/never-match/", views.never_match_list, name="never-match"),
    path("you/never-match/clear/", views.clear_never_match_list, name="clear-never-match"),
    path("you/matches/", views.past_matches, name="past-matches"),
    path("you/decisions/", views.decisions, name="decisions"),
    path("you/consent/withdraw/", views.withdraw, name="withdraw"),
    path("you/export/", views.export, name="export"),
    path("you/erase/", views.erase, name="erase"),
    path("you/under-18/", views.under_18, name="under-18"),
    path("matches/<uuid:public_id>/unmatch/", views.unmatch, name="unmatch"),
    path("matches/<uuid:public_id>/block/", views.block, name="block"),
    path("matches/<uuid:public_id>/report/", views.report, name="report"),
]
