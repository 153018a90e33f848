# From the repository's root: docker build --file deploy/Dockerfile --tag tanzaku .
# One image serves every part. On x86-64 Linux, the pinned torch brings its own CUDA libraries.
FROM python:3.11-slim-bookworm

ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1 TANZAKU_HOME=/data
COPY requirements.txt pyproject.toml README.md LICENSE /source/
COPY summarizer /source/summarizer
COPY editorapp /source/editorapp
COPY templates /source/templates
COPY static /source/static
# The pins constrain what is installed. The development tools among them are left out.
RUN pip install --constraint /source/requirements.txt /source \
    && useradd --system --create-home --home-dir /data tanzaku

USER tanzaku
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["tanzaku"]
CMD ["serve", "--host", "0.0.0.0"]
