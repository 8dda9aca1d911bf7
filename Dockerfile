FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv==0.14.0
WORKDIR /source
# Dependencies first, so that a change to the code does not install them again.
COPY pyproject.toml .
RUN uv venv /opt/mkq \
    && uv pip install --no-cache --compile-bytecode --python /opt/mkq --requirements pyproject.toml \
        --extra saml --group headless
COPY . .
RUN uv pip install --no-cache --compile-bytecode --python /opt/mkq --no-deps .

FROM python:3.12-slim
COPY --from=build /opt/mkq /opt/mkq
RUN useradd --uid 10001 --create-home mkq && chmod 755 /home/mkq
USER 10001
WORKDIR /home/mkq
ENV PATH=/opt/mkq/bin:$PATH PYTHONUNBUFFERED=1 MKQ_DATA_DIR=/home/mkq/data
# Given a key and a database, MKQ generates neither, so the image holds no secret.
RUN SECRET_KEY=unused DATABASE_URL=postgres://unused/unused mkq collectstatic --no-input
EXPOSE 8000
CMD ["mkq", "serve", "--collected", "--host", "0.0.0.0"]
