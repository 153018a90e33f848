from django.urls import path

from editorapp.studies.views import participation, planning, rating, studies, timings

urlpatterns = [
    path("figures/", timings.figures, name="figures"),
    path("figures/edits.csv", timings.own_csv, name="own_csv"),
    path("timings/", timings.timings, name="timings"),
    path("timings/edits.csv", timings.edits_csv, name="edits_csv"),
    path("studies/", studies.studies, name="studies"),
    path("studies/new/", planning.new, name="new_study"),
    path("studies/<id:pk>/", studies.study, name="study"),
    path("studies/<id:pk>/rules/", planning.rules, name="study_rules"),
    path("studies/<id:pk>/conditions/", planning.conditions, name="study_conditions"),
    path("studies/<id:pk>/articles/", planning.articles, name="study_articles"),
    path("studies/<id:pk>/articles.jsonl", planning.article_file, name="study_article_file"),
    path("studies/<id:pk>/drafts/", planning.drafts, name="study_drafts"),
    path("studies/<id:pk>/raters/", rating.raters, name="study_raters"),
    path("studies/<id:pk>/results/", studies.results, name="study_results"),
    path("studies/<id:pk>/export.zip", studies.export, name="study_export"),
    path("studies/<id:pk>/take-part/", participation.take_part, name="take_part"),
    path("studies/<id:pk>/items/<id:position>/", participation.item, name="study_item"),
    path("studies/<id:pk>/rate/", rating.rate, name="study_rate"),
]
