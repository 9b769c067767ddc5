(function) @function.around
(function (block)+ @function.inside)
(comment) @comment.inside
(comment)+ @comment.around
