"""The base class of the schemas that the OpenAPI document lists."""

from typing import Any

from pydantic import BaseModel


class ApiSchema(BaseModel):
    """A request or response body whose OpenAPI entry is independent of its Python class.

    Pydantic publishes a model's `__name__` and `__doc__`, and client generators depend on the
    name. The class arguments `openapi_name` and `openapi_description` replace both.
    """

    def __init_subclass__(
        cls, openapi_name: str | None = None, openapi_description: str | None = None, **kwargs: Any
    ) -> None:
        super().__init_subclass__(**kwargs)
        cls.__name__ = cls.__qualname__ = openapi_name or cls.__name__
        cls.__doc__ = openapi_description
