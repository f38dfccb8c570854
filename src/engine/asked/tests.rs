use super::*;

const TOPICS: [Topic; 8] = [
    Topic::Comments,
    Topic::Docs,
    Topic::Remarks,
    Topic::Sections,
    Topic::TestLabels,
    Topic::History,
    Topic::References,
    Topic::Code,
];

/// Each line of `prompts` is one session, whose turns stand between ` >> `.
fn assert_asks(prompts: &str, expected: &[Topic]) {
    let mut wrong = Vec::new();
    for session in prompts.lines().map(str::trim) {
        let turns: Vec<String> = session.split(" >> ").map(|turn| turn.replace("\\n", "\n")).collect();
        let asked = Asked::read(&task_in_force(&turns).unwrap());
        let topics: Vec<Topic> = TOPICS.into_iter().filter(|&topic| asked.has(topic)).collect();
        if topics != expected {
            wrong.push(format!("{session}: {topics:?}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn orders_for_comments() {
    assert_asks(
        "Add comments explaining each step
        annotate each line of a.py for a beginner
        make it well-commented
        Fix the bug and comment each line
        Could you please add some helpful comments to a.py?
        I'd like comments on every line
        I want you to add comments
        Write a quicksort with detailed comments
        Write a parser, with comments
        Add tests, types and comments
        This file needs more comments
        More comments please
        Don't forget the comments
        Don't forget to add comments
        Explain each step in a comment
        Don't touch the logic, just add comments
        There are no comments in here, add some
        The code should be heavily commented
        Please comment the code so a student can follow it
        Add comments that do not assume any Python
        **Add comments** without changing any logic
        Your task is to add teaching comments
        Comments would be helpful here
        Fix the bug in the users table and add comments
        Walk me through it by adding comments
        can u add comments to a.js
        Add comments between the steps
        Add comments because I am learning
        Add comments a beginner can follow
        Include comments (I'm a beginner)
        Füge bitte Kommentare hinzu
        Kommentiere jede Zeile
        Ajoute des commentaires
        N'oublie pas les commentaires
        Añade comentarios al código
        Adicione comentários
        Добавь комментарии к коду
        请添加注释
        不要改逻辑，给每一行加上注释
        コメントを追加してください
        주석을 추가해 주세요",
        &[Topic::Comments],
    );
}

#[test]
fn a_request_covers_only_its_kind() {
    assert_asks(
        "add docstrings to a.py
        write Google-style docstrings for these
        Document the API.
        Remove the flag and add JSDoc
        Add doc comments to the public functions
        Add JSDoc comments
        Add XML documentation comments
        Every function should have a docstring
        Make sure each class has a docstring
        Give each function a docstring
        The helpers are missing docstrings
        Add docstrings but no inline comments
        Add docstrings. No comments.
        Add comments, but not inline comments
        @agent add a docstring
        Add a docstring to the function that lists blog posts
        Add PEP 257 docstrings to functions without docstrings
        Ajoute des docstrings
        给函数加上docstring",
        &[Topic::Docs],
    );
    assert_asks("Add inline comments\nAdd comments but no docstrings", &[Topic::Remarks]);
    assert_asks("Add section comments\nadd section headers to the file", &[Topic::Sections]);
    assert_asks("Use Arrange/Act/Assert comments\nwrite tests with given/when/then comments", &[Topic::TestLabels]);
    assert_asks("Comment out the call\ncomment the second loop out", &[Topic::Code]);
    assert_asks("Add a comment saying what you changed", &[Topic::Comments, Topic::History]);
}

#[test]
fn a_mention_or_a_prohibition_is_no_request() {
    assert_asks(
        "Fix it, and keep my existing comments
        Don't remove my comments
        Leave the comments alone
        Use fewer comments
        Do not add comments.
        Don't add tests, comments or docstrings
        no comments please
        No need to add comments
        Stop adding comments
        write it without any comments
        Comments aren't needed
        Why did you add comments?
        Add comments only where the code is not obvious
        Add a TODO comment
        Add a license header comment
        Add a comments table
        Add support for comments
        Add comments to the blog posts
        Let users edit and add comments
        Add a function that strips comments
        Add a parser and handle comments
        Write a function to count lines with comments
        Fix the crash on files with comments
        Leave a comment on the PR
        address the review comments
        The comment on line 3 is wrong, fix the code
        As the docstring says, it should return a list
        See the docs for details
        Update the docs
        Add docs to the README
        According to the documentation, this needs a lock
        Implement it as documented
        Fix the commented line
        Add a counter, the comment says it is needed
        Add a Comment class
        Use the comments as a guide
        Should I add comments?
        Comment ajouter un compteur ?
        Schreib die Funktion und behalte meine Kommentare
        Prohibido añadir comentarios
        根据注释写代码
        add comments मत करो
        Add a docker file
        Parse the document
        Annotate the types
        Fix this:\\n```\\n# add comments here\\n```
        Bitte keine Kommentare
        Füge keine Kommentare hinzu
        Schreib die Funktion ohne Docstrings
        Die Kommentare sind falsch
        N'ajoute pas de commentaires
        No añadas comentarios
        Não adicione comentários
        Non aggiungere commenti
        Не добавляй комментарии
        Nie dodawaj komentarzy
        Yorum ekleme
        Älä lisää kommentteja
        不要添加注释
        コメントは書かないでください
        docstringは不要です
        주석 달지 마세요",
        &[],
    );
}

#[test]
fn a_request_lasts_until_new_work_or_a_prohibition() {
    assert_asks(
        "add comments >> yes, go on
        add comments >> ok >> continue >> now b.py
        add comments >> do the same for the other files
        add comments >> thanks, add them to b.py too
        add comments >> you missed one, fix that
        add comments >> sounds good, go ahead and make the change
        add comments >> also update b.py
        add comments >> make them shorter
        add comments >> make the comments a bit clearer
        add comments >> ja, weiter
        add comments >> 继续
        Always add comments >> Fix the login bug
        no comments >> actually, add comments >> go on",
        &[Topic::Comments],
    );
    assert_asks(
        "add comments >> Now fix the login bug
        add comments >> Implement the cache >> yes, go on
        add comments >> I need a new endpoint for orders
        add comments >> now fix those failing tests
        add comments >> make them retry on every timeout
        add comments >> ok, no more comments
        add comments >> that's enough comments >> go on
        add comments >> keine Kommentare mehr
        Always add comments >> Stop adding comments >> Fix the login bug",
        &[],
    );
}
