from django.urls import path

from editorapp.desk.views import assistance, endpoints, history, home, news, pages, reviews
from editorapp.desk.views.embargo import embargo
from editorapp.desk.views.paste import paste
from editorapp.desk.views.sections import my_sections

urlpatterns = [
    path("", home.home, name="home"),
    path("paste/", paste, name="paste"),
    path("sections/", my_sections, name="sections"),
    path("desk/next/", pages.next_article, name="next"),
    path("desk/news/", news.latest, name="news"),
    path("desk/colleagues/", endpoints.colleagues, name="colleagues"),
    path("desk/<id:pk>/", pages.desk, name="desk"),
    path("desk/<id:pk>/drafts/", endpoints.drafts, name="drafts"),
    path("desk/<id:pk>/save/", endpoints.save, name="save"),
    path("desk/<id:pk>/submit/", endpoints.submit, name="submit"),
    path("desk/<id:pk>/rate/", endpoints.rate, name="rate"),
    path("desk/<id:pk>/skip/", endpoints.skip, name="skip"),
    path("desk/<id:pk>/cancel/", endpoints.cancel),
    path("desk/<id:pk>/hand-over/", endpoints.hand_over),
    path("desk/<id:pk>/park/", endpoints.park),
    path("desk/<id:pk>/check/", assistance.check),
    path("desk/<id:pk>/meaning/", assistance.check_meaning),
    path("desk/<id:pk>/help/", assistance.ask_for_help),
    path("desk/<id:pk>/help/<id:request_id>/", assistance.wait_for_help),
    path("articles/<id:pk>/", history.article, name="article"),
    path("articles/<id:pk>/open/", pages.open_article, name="open"),
    path("articles/<id:pk>/correct/<id:slot_id>/", pages.open_article, name="correct"),
    path("articles/<id:pk>/urgency/", history.urgency, name="urgency"),
    path("articles/<id:pk>/dismiss/", history.dismiss, name="dismiss"),
    path("articles/<id:pk>/let-out/", history.let_out, name="lift_hold"),
    path("articles/<id:pk>/paste/", paste, name="paste_update"),
    path("articles/<id:pk>/embargo/", embargo, name="embargo"),
    path("summaries/<id:pk>/withdraw/", history.withdraw, name="withdraw"),
    path("review/", reviews.reviews, name="reviews"),
    path("review/<id:pk>/", reviews.submission, name="review"),
]
