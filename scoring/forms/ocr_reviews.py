"""The form in which the uploader corrects a text that was read by OCR."""

from django import forms

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.limits import check_text_length


class OcrReviewForm(forms.Form):
    title = forms.CharField(required=False, max_length=500)
    text = forms.CharField(
        label="The text",
        widget=forms.Textarea({"rows": 8}),
        error_messages={"required": "There is no text here. Type it, or discard the picture."},
    )

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        try:
            check_text_length(text)
        except IngestionError as error:
            raise forms.ValidationError(str(error)) from error
        return text
