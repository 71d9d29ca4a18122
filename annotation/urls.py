"""URL patterns of the annotation app."""

from django.contrib.auth.views import LogoutView
from django.urls import path

from annotation.views import accounts, moderation, rating, settings, tokens, users, word_lists

urlpatterns = [
    path("sign-in/", accounts.SignInView.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("welcome/<token>/", accounts.create_first_admin, name="first-admin"),
    path("password/", accounts.ChangePasswordView.as_view(), name="change-password"),
    path(
        "password/<uidb64>/<token>/", accounts.ChoosePasswordView.as_view(), name="choose-password"
    ),
    path("tokens/", tokens.manage_tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke/", tokens.revoke_token, name="revoke-token"),
    path("rate/", rating.show_rating_page, name="rate"),
    path("rate/mine/", rating.list_own_ratings, name="own-ratings"),
    path("rate/back/", rating.redirect_to_previous_assignment, name="previous-assignment"),
    path("rate/<int:assignment_id>/", rating.show_assignment, name="assignment"),
    path(
        "rate/<int:assignment_id>/back/",
        rating.redirect_to_previous_assignment,
        name="previous-assignment",
    ),
    path("rate/<int:assignment_id>/answer/", rating.submit_answer, name="submit-answer"),
    path("ratings/", moderation.show_dashboard, name="dashboard"),
    path("ratings/export/", moderation.download_ratings, name="export-ratings"),
    path("moderation/", moderation.show_moderation_queue, name="moderation"),
    path("moderation/texts/<int:text_id>/", moderation.moderate_text, name="moderate-text"),
    path("moderation/flags/<int:flag_id>/", moderation.resolve_flag, name="resolve-flag"),
    path("people/", users.manage_users, name="users"),
    path("people/<int:user_id>/", users.edit_user, name="user"),
    path("people/<int:user_id>/rename/", users.rename_invitation, name="rename-invitation"),
    path("people/<int:user_id>/remove/", users.delete_invitation, name="remove-invitation"),
    path("settings/", settings.edit_settings, name="settings"),
    path(
        "settings/collections/", settings.update_collection_status, name="update-collection-status"
    ),
    path("settings/words/", word_lists.manage_word_lists, name="word-lists"),
    path(
        "settings/words/<int:list_id>/remove/", word_lists.delete_word_list, name="remove-word-list"
    ),
    path("words/correct/", word_lists.correct_word, name="correct-word"),
    path("settings/texts/<int:text_id>/", settings.update_text_settings, name="text-settings"),
]
