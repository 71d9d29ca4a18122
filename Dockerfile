FROM python:3.14-slim

ENV LEVELSHELF_HOME=/data LEVELSHELF_MODELS=/models

RUN --mount=target=/source \
    pip install --no-cache-dir --constraint /source/requirements.txt /source \
    && useradd --create-home --uid 1000 levelshelf \
    && install --directory --owner levelshelf --mode 700 /data /models

USER levelshelf
WORKDIR /data

# Download the models into the image. Delete the temporary data directory, which holds a secret key.
RUN LEVELSHELF_HOME=/tmp/home levelshelf setup && rm -r /tmp/home

EXPOSE 8000
CMD ["levelshelf", "serve", "--host", "0.0.0.0"]
